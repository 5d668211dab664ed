/**
 * The driver for every JMS provider. This package joins the shared parts ({@code connection}, {@code mapping}, {@code reading} and
 * {@code sending}) with one provider's {@link mqsh.cli.driver.jms.vendor.Vendor}. Each provider has a package of its own below this one.
 */
@NullMarked
package mqsh.cli.driver.jms;

import org.jspecify.annotations.NullMarked;
