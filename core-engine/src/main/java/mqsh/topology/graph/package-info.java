/**
 * A topology as nodes and edges, and its forms as a tree, Mermaid, DOT, SVG and an HTML page. Each form escapes names
 * for its own language, so no name can become markup.
 */
@NullMarked
package mqsh.topology.graph;

import org.jspecify.annotations.NullMarked;
