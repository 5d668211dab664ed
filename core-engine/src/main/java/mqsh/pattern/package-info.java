/**
 * Regular expressions as RabbitMQ reads them: PCRE over the UTF-8 bytes of a name. Java's own differ in POSIX classes,
 * braces, named groups and more, and cannot be stopped. It depends on no other package.
 */
@NullMarked
package mqsh.pattern;

import org.jspecify.annotations.NullMarked;
