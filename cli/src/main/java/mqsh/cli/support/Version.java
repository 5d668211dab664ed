package mqsh.cli.support;

import static java.util.Objects.requireNonNullElse;

/** The version in the jar's manifest. */
public final class Version {
    private Version() {}

    public static String current() {
        return requireNonNullElse(Version.class.getPackage().getImplementationVersion(), "development");
    }
}
