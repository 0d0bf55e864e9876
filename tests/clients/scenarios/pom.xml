<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>com.example</groupId>
  <artifactId>shop</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>dev.citewell</groupId>
      <artifactId>citewell-client</artifactId>
      <version>0.1.0</version>
    </dependency>
  </dependencies>
</project>
