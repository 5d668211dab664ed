package mqsh.cli.driver;

/**
 * How much of its {@link Attempts} a message had used before this delivery.
 *
 * @param failures the failed deliveries that count towards the limit
 * @param inherited it is a dead letter that brought its count along from the queue where it died
 */
public record Wear(long failures, boolean inherited) {
    public static final Wear NONE = new Wear(0, false);

    public static Wear of(long failures) {
        return failures <= 0 ? NONE : new Wear(failures, false);
    }
}
