package mqsh.server.stomp;

import mqsh.model.InvalidValueException;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.stomp.Paths;

/** A destination in the broker's terms. For a queue, the exchange is the default one and the key is its name. */
record StompAddress(Kind kind, String exchange, String key) {
    enum Kind {
        QUEUE,
        EXISTING_QUEUE,
        REPLY_QUEUE,
        TOPIC,
        EXCHANGE,
        APPLICATION,
        USER
    }

    static StompAddress parse(String path, Prefixes prefixes) {
        if (path.startsWith(Paths.QUEUE)) {
            return new StompAddress(Kind.QUEUE, "", name(path, Paths.QUEUE));
        } else if (path.startsWith(Paths.EXISTING_QUEUE)) {
            return new StompAddress(Kind.EXISTING_QUEUE, "", name(path, Paths.EXISTING_QUEUE));
        } else if (path.startsWith(Paths.REPLY_QUEUE)) {
            return new StompAddress(Kind.REPLY_QUEUE, "", path.substring(Paths.REPLY_QUEUE.length()));
        } else if (path.startsWith(Paths.TOPIC)) {
            return new StompAddress(Kind.TOPIC, ExchangeDefinition.AMQ_TOPIC, name(path, Paths.TOPIC));
        } else if (path.startsWith(prefixes.topic())) {
            return new StompAddress(Kind.TOPIC, ExchangeDefinition.AMQ_TOPIC, name(path, prefixes.topic()));
        } else if (path.startsWith(prefixes.application())) {
            return new StompAddress(Kind.APPLICATION, Paths.SPRING_EXCHANGE, path);
        } else if (path.startsWith(prefixes.user())) {
            return new StompAddress(Kind.USER, Paths.SPRING_EXCHANGE, path);
        } else if (path.startsWith(Paths.EXCHANGE) && !path.startsWith(Paths.EXCHANGE + "/")) {
            String[] parts = path.substring(Paths.EXCHANGE.length()).split("/", 2);
            return new StompAddress(
                    Kind.EXCHANGE, name(parts[0], ""), parts.length == 1 ? "" : Paths.unescape(parts[1]));
        }
        throw new InvalidValueException("'" + path + "' is not a valid destination. It must begin with "
                + String.join(
                        ", ",
                        Paths.QUEUE,
                        Paths.EXISTING_QUEUE,
                        prefixes.topic(),
                        Paths.EXCHANGE,
                        prefixes.application())
                + " or " + prefixes.user());
    }

    private static String name(String path, String prefix) {
        if (path.length() == prefix.length()) {
            throw new InvalidValueException("a destination needs a name after its prefix");
        }
        return Paths.unescape(path.substring(prefix.length()));
    }
}
