package mqsh.cli.driver;

/**
 * How many deliveries of a message had failed before this one.
 *
 * @param failures the failed deliveries that count towards the limit
 * @param inherited it is a dead letter that brought its count along from the queue where it died
 */
public record UsedAttempts(long failures, boolean inherited) {
    public static final UsedAttempts NONE = new UsedAttempts(0, false);

    public static UsedAttempts of(long failures) {
        return failures <= 0 ? NONE : new UsedAttempts(failures, false);
    }
}
