package main

import (
	"context"
	"fmt"
	"log"
	"os"

	citewell "github.com/citewell/citewell/clients/go"
	"github.com/citewell/citewell/clients/go/citewellv1"
)

func main() {
	client, err := citewell.New(citewell.Options{URL: os.Getenv("CITEWELL_URL"), Key: os.Getenv("CITEWELL_API_KEY")})
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()
	question := &citewellv1.ChatRequest{Message: "Can I return an order?"}
	for event, err := range citewell.Events(client.Chat.Chat(context.Background(), question)) {
		if err != nil || event.GetError() != nil {
			log.Fatal(err, event.GetError().GetMessage())
		}
		fmt.Print(event.GetToken().GetText())
		for _, citation := range event.GetCitations().GetItems() {
			fmt.Printf("\n[%d] %s\n", citation.Number, citation.Title)
		}
	}
}
