/**
 * ActiveMQ and Artemis themselves, run as libraries for {@code serve --broker}. Their jars are on no class path, so this
 * package names no vendor's type: it loads {@code vendor} and those jars in a class loader of their own.
 */
@NullMarked
package mqsh.cli.throwaway;

import org.jspecify.annotations.NullMarked;
