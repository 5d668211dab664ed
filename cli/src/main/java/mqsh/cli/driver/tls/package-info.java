/**
 * TLS for every driver, and the reading of certificates and keys from PEM, DER, PKCS #12 and JKS files. The
 * certificate and the host name are always verified.
 */
@NullMarked
package mqsh.cli.driver.tls;

import org.jspecify.annotations.NullMarked;
