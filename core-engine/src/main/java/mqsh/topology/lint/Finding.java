package mqsh.topology.lint;

import mqsh.model.definitions.Position;

/**
 * One fault or doubt.
 *
 * @param vhost empty for what belongs to none
 * @param subject such as {@code queue 'orders'}
 */
public record Finding(
        Rule rule, Rule.Level level, Position position, String vhost, String subject, String problem, String fix) {
    public boolean isError() {
        return level != Rule.Level.ADVICE;
    }
}
