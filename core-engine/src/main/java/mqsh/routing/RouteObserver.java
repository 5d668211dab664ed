package mqsh.routing;

import mqsh.model.Binding;
import mqsh.model.Envelope;
import mqsh.model.ExchangeDefinition;

/** Told of each step that the router takes, in breadth-first order. */
public interface RouteObserver {
    RouteObserver NONE = new RouteObserver() {};

    /** The message matched this binding. The default exchange reports one binding for each of the message's keys. */
    default void followed(Binding binding) {}

    /** No binding of the exchange matched, so its alternate exchange is next. */
    default void fellBack(ExchangeDefinition exchange, String alternate) {}

    /** The message was handed to an exchange that does not exist. */
    default void missing(String exchange) {}

    /** The router does not know this exchange's type, so where the message goes from here is unknown. */
    default void unknown(ExchangeDefinition exchange) {}

    /** Asked at a delayed-message exchange: true if the observer keeps the message, to route it from here later. */
    default boolean delays(ExchangeDefinition exchange, Envelope envelope) {
        return false;
    }
}
