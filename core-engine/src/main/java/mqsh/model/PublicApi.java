package mqsh.model;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/**
 * Marks the types that programs may use, beside the package {@code mqsh.junit}. Any other type is public only because the
 * broker's packages use each other, and may change in any release.
 */
@Documented
@Target(ElementType.TYPE)
public @interface PublicApi {}
