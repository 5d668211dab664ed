package mqsh.topology.lint;

import mqsh.model.definitions.Position;

/**
 * One error or piece of advice.
 *
 * @param vhost empty for an entry outside any virtual host, such as a user
 * @param subject such as {@code queue 'orders'}
 */
public record Finding(
        Rule rule, Rule.Level level, Position position, String vhost, String subject, String problem, String fix) {
    public boolean isError() {
        return level != Rule.Level.ADVICE;
    }
}
