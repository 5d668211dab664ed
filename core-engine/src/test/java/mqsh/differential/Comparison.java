package mqsh.differential;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import mqsh.differential.Player.Step;
import mqsh.server.EmbeddedBroker;
import mqsh.testing.RabbitMq;

/** A new virtual host on RabbitMQ and a new embedded broker, which get the same steps. */
final class Comparison implements AutoCloseable {
    private final RabbitMq rabbit;
    private final String vhost;
    private final EmbeddedBroker broker = EmbeddedBroker.start();
    private final Player real;
    private final Player embedded = new Player(broker.amqpUrl());
    private final List<String> history = new ArrayList<>();

    Comparison(String series) {
        this.rabbit = RabbitMq.node(series);
        this.vhost = rabbit.api().createVhost();
        this.real = new Player(rabbit.amqpUrl(vhost));
    }

    /** Null if the results agree, and then the state of these queues; else the story of how they differ. */
    String differenceAfter(Step step, List<String> queues, Duration patience) throws Exception {
        Object expected = real.play(step);
        Object actual = embedded.play(step);
        history.add(step.channel() + ": " + step.description() + " -> " + expected);
        if (actual.equals(expected)) {
            long giveUpAt = System.nanoTime() + patience.toNanos();
            do {
                expected = real.state(queues);
                actual = embedded.state(queues);
            } while (!actual.equals(expected) && System.nanoTime() - giveUpAt < 0);
        }
        return actual.equals(expected)
                ? null
                : String.join("\n", history) + "\n\nRabbitMQ: " + expected + "\nembedded: " + actual;
    }

    int played() {
        return history.size();
    }

    /** Plays the steps without comparing, and begins a new story. */
    void cleanUp(Step... steps) throws Exception {
        for (Player player : List.of(real, embedded)) {
            for (Step step : steps) {
                player.play(step);
            }
            player.forgetEvents();
        }
        history.clear();
    }

    @Override
    public void close() {
        real.close();
        embedded.close();
        broker.close();
        rabbit.api().deleteVhost(vhost);
    }
}
