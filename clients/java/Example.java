import dev.citewell.Citewell;
import dev.citewell.v1.ChatRequest;

public class Example {
  public static void main(String[] arguments) {
    try (var citewell = Citewell.connect(System.getenv("CITEWELL_URL"), System.getenv("CITEWELL_API_KEY"))) {
      var question = ChatRequest.newBuilder().setMessage("Can I return an order?").build();
      citewell.chat().chat(question).forEachRemaining(event -> {
        if (event.hasError()) throw new IllegalStateException(event.getError().getMessage());
        System.out.print(event.getToken().getText());
        for (var citation : event.getCitations().getItemsList())
          System.out.printf("%n[%d] %s%n", citation.getNumber(), citation.getTitle());
      });
    }
  }
}
