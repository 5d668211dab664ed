package mqsh.cli.driver.admin;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/** The capability to list the members of a cluster. */
public interface ClusterListing {
    /** Rows with {@code id}, {@code name}, {@code type}, {@code addresses} and {@code version}, for a group as {@code --nodes} names it. */
    List<JsonNode> nodes(String group);
}
