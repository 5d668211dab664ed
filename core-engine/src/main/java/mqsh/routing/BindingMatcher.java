package mqsh.routing;

import java.util.List;
import mqsh.model.Envelope;
import mqsh.model.entity.Binding;

/** The bindings of one exchange. The router adds a binding once, and removes only what it added. */
public interface BindingMatcher {
    /** Throws {@code InvalidValueException}, and changes nothing, if this type of exchange refuses the binding. */
    void add(Binding binding);

    void remove(Binding binding);

    /** Appends the bindings that the message follows. One may appear more than once. */
    void match(Envelope envelope, List<Binding> matches);

    /** Whether the result depends only on the message's routing keys, so that the router may cache it. */
    default boolean readsOnlyKeys() {
        return false;
    }
}
