from citewell.cli.main import main

main()
