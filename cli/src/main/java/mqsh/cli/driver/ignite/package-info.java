/**
 * Apache Ignite's topic messaging, which only a node of the cluster can use: mqsh joins as a client node. A message is a
 * payload and nothing more, and nobody confirms or keeps it.
 */
@NullMarked
package mqsh.cli.driver.ignite;

import org.jspecify.annotations.NullMarked;
