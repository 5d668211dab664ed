/** Certificates and keys from the files that people have: PEM, DER, PKCS #12 and JKS. Nothing here opens a socket. */
@NullMarked
package mqsh.cli.driver.tls;

import org.jspecify.annotations.NullMarked;
