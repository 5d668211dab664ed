package mqsh.model.definitions;

import mqsh.model.FieldTable;

/**
 * One entry of a definitions document.
 *
 * @param vhost empty if the entry names none
 * @param extras the fields that {@code value} has no place for
 */
public record Item<T>(String vhost, T value, FieldTable extras, Position position) {
    public static <T> Item<T> of(String vhost, T value) {
        return new Item<>(vhost, value, FieldTable.EMPTY, Position.NONE);
    }

    public Item<T> in(String otherVhost) {
        return new Item<>(otherVhost, value, extras, position);
    }

    public Item<T> with(T otherValue) {
        return new Item<>(vhost, otherValue, extras, position);
    }

    /** The limits in a user's entry, such as {@code max-connections}. */
    public FieldTable limits() {
        return extras.table("limits");
    }
}
