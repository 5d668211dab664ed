/**
 * A topology as nodes and edges, and its forms as a tree, Mermaid, DOT and an HTML page. Each form escapes names for
 * its own language, so no name can become markup. The scripts among this package's resources draw the picture, both in
 * that HTML file and on the broker's page.
 */
@NullMarked
package mqsh.topology.graph;

import org.jspecify.annotations.NullMarked;
