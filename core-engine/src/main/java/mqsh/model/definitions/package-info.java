/** The sections of a definitions document, and its JSON and YAML forms. It may use all the rest of the model. */
@NullMarked
package mqsh.model.definitions;

import org.jspecify.annotations.NullMarked;
