package mqsh.cli.support;

import static java.util.Objects.requireNonNullElse;

import java.io.File;

/** The version in the jar's manifest. */
public final class Version {
    private Version() {}

    public static String current() {
        return requireNonNullElse(Version.class.getPackage().getImplementationVersion(), "development");
    }

    /** Tells two builds of one version apart, by the time of the jar. */
    public static String build() {
        return current() + "+" + new File(System.getProperty("java.class.path")).lastModified() / 1000;
    }
}
