package mqsh.cli.driver;

/**
 * How much of its {@link Attempts} a message had used before this delivery.
 *
 * @param failures the failed deliveries that count towards the limit
 * @param inherited those of them that it brought along from another queue, as a dead letter may
 */
public record Wear(long failures, long inherited) {
    public static final Wear NONE = new Wear(0, 0);

    public static Wear of(long failures) {
        return failures <= 0 ? NONE : new Wear(failures, 0);
    }
}
