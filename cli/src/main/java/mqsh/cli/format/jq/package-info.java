/**
 * jq, as jackson-jq parses and runs it, with exact numbers and with limits. Only this package touches that library, and
 * only {@code ExpressionTrees} its private fields. Nothing here knows what a message is.
 */
@NullMarked
package mqsh.cli.format.jq;

import org.jspecify.annotations.NullMarked;
