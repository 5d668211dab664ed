// Closes a connection from several goroutines at once, while others still publish.
package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"

	amqp "github.com/rabbitmq/amqp091-go"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func main() {
	for round := 0; round < 20; round++ {
		connection := must(amqp.Dial(os.Args[1]))
		channel := must(connection.Channel())
		queue := must(channel.QueueDeclare("", false, true, true, false, nil)).Name
		publish := func() error {
			return channel.PublishWithContext(context.Background(), "", queue, false, false, amqp.Publishing{Body: []byte("ping")})
		}
		deliveries := must(channel.Consume(queue, "", true, false, false, false, nil))
		if publish() != nil || string((<-deliveries).Body) != "ping" {
			panic("no round trip")
		}
		var closing sync.WaitGroup
		for i := 0; i < 10; i++ {
			closing.Add(1)
			go func() {
				defer closing.Done()
				publish()
				if err := connection.Close(); err != nil && err != amqp.ErrClosed && !closedByItself(err) {
					fmt.Println(err)
				}
			}()
		}
		closing.Wait()
	}
	fmt.Println("closed")
}

// The first Close to finish closes the socket under the others.
func closedByItself(err error) bool {
	return strings.Contains(err.Error(), "use of closed network connection")
}
