/**
 * What all parts of a broker share: the memory budget and its limits, stored definitions, and counters. It knows no
 * virtual host, user or client.
 */
@NullMarked
package mqsh.broker.service;

import org.jspecify.annotations.NullMarked;
