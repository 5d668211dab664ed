package mqsh.broker;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import mqsh.broker.service.DefinitionCatalog;
import mqsh.broker.service.DefinitionCatalog.Kind;
import mqsh.broker.service.GeneratedNames;
import mqsh.model.entity.Parameter;
import org.jspecify.annotations.Nullable;

/** RabbitMQ's global runtime parameters. The broker stores them all, and itself uses only the cluster name. */
public final class GlobalParameters {
    public static final String CLUSTER_NAME = "cluster_name";

    private final DefinitionCatalog catalog;
    private final Map<String, Parameter> byName = new TreeMap<>();

    GlobalParameters(DefinitionCatalog catalog) {
        this.catalog = catalog;
    }

    public List<Parameter> all() {
        return List.copyOf(byName.values());
    }

    public @Nullable Parameter find(String name) {
        return byName.get(name);
    }

    public String clusterName() {
        Parameter name = byName.get(CLUSTER_NAME);
        return name == null ? GeneratedNames.NODE : name.value().toString();
    }

    public void put(Parameter parameter) {
        catalog.put(Kind.GLOBAL_PARAMETER, "", parameter.toTable());
        byName.put(parameter.name(), parameter);
    }

    public boolean delete(String name) {
        Parameter parameter = byName.remove(name);
        if (parameter != null) {
            catalog.remove(Kind.GLOBAL_PARAMETER, "", parameter.toTable());
        }
        return parameter != null;
    }
}
