/**
 * The commands that publish existing messages again: {@code move}, {@code copy} and {@code replay}, with {@code
 * --transform}, {@code --edit} and {@code --dry-run}. An original is acknowledged only after its copy is confirmed.
 */
@NullMarked
package mqsh.cli.command.message.resend;

import org.jspecify.annotations.NullMarked;
