package mqsh.model;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks the types that programs may use, beside the package {@code mqsh.junit}. Any other type is public only because the
 * broker's packages use each other, and the jar for tests moves it under {@code mqsh.internal}. A marked type must also be
 * excluded from that relocation, in junit/pom.xml.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface PublicApi {
    /** Marks a member of such a type that is not API, because it takes or returns one of the broker's internal types. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.METHOD, ElementType.TYPE})
    @interface Excluded {}
}
