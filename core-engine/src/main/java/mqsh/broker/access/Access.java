package mqsh.broker.access;

import java.util.Locale;
import java.util.function.Predicate;
import mqsh.broker.error.BrokerException;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.error.Resource;
import mqsh.model.account.Permission;
import mqsh.pattern.PatternException;
import mqsh.pattern.Pcre;

/** A user's permission in one virtual host, with its three patterns compiled. */
public final class Access {
    public enum Right {
        CONFIGURE,
        WRITE,
        READ
    }

    final Permission permission;
    private final Predicate<String> configure;
    private final Predicate<String> write;
    private final Predicate<String> read;

    Access(Permission permission) {
        this.permission = permission;
        this.configure = compile(permission.configure());
        this.write = compile(permission.write());
        this.read = compile(permission.read());
    }

    static Access none(String user, String vhost) {
        return new Access(new Permission(user, vhost, "", "", ""));
    }

    public void checkQueue(Right right, String queue) {
        check(right, "queue", queue);
    }

    public void checkExchange(Right right, String exchange) {
        check(right, "exchange", exchange.isEmpty() ? "amq.default" : exchange);
    }

    public boolean allows(Right right, String name) {
        return (right == Right.WRITE ? write : right == Right.READ ? read : configure).test(name);
    }

    private void check(Right right, String kind, String name) {
        if (!allows(right, name)) {
            throw ReplyCode.ACCESS_REFUSED
                    .because(right.name().toLowerCase(Locale.ROOT) + " access to "
                            + new Resource(kind, name, permission.vhost()) + " refused for user '" + permission.user()
                            + "'")
                    .as(BrokerException.Detail.NO_PERMISSION);
        }
    }

    /** A stored pattern that does not compile allows nothing. */
    static Predicate<String> compile(String pattern) {
        try {
            return switch (pattern) {
                case ".*" -> name -> true;
                case "" -> String::isEmpty;
                default -> Pcre.compile(pattern)::isFoundIn;
            };
        } catch (PatternException e) {
            return name -> false;
        }
    }

    static void requireReadable(String... patterns) {
        for (String pattern : patterns) {
            try {
                Pcre.compile(pattern);
            } catch (PatternException e) {
                throw ReplyCode.PRECONDITION_FAILED.because("'" + pattern + "' " + e.getMessage());
            }
        }
    }
}
