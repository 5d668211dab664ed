package mqsh.server.management;

import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.policy.Policy;
import org.jspecify.annotations.Nullable;

/** Policies, and operator policies, which only an administrator may change. */
record PolicyRoutes(String root, boolean operator) {
    static void addTo(Routes routes) {
        new PolicyRoutes("policies", false).addTo(routes, Role.POLICYMAKER);
        new PolicyRoutes("operator-policies", true).addTo(routes, Role.ADMINISTRATOR);
    }

    static FieldValue nameOf(@Nullable Policy policy) {
        return policy == null ? FieldValue.None.VOID : FieldValue.of(policy.name());
    }

    private void addTo(Routes routes, Role editor) {
        String one = root + "/:vhost/:name";
        routes.open(Role.MANAGEMENT)
                .get(
                        root + " " + root + "/:vhost",
                        request -> request.list(
                                InVhost.collect(request.vhosts(), vhost -> vhost.listPolicies(operator).stream()),
                                PolicyRoutes::describe));
        routes.open(editor)
                .get(
                        one,
                        request ->
                                request.show(describe(new InVhost<>(request.vhost(), ApiRequest.found(find(request))))))
                .put(one, request -> {
                    boolean existed = find(request) != null;
                    request.vhost().putPolicy(Policy.fromTable(request.namedBody(request.name("name"))), operator);
                    return Routes.stored(existed);
                })
                .delete(one, request -> Routes.removed(request.vhost().deletePolicy(request.name("name"), operator)));
    }

    private @Nullable Policy find(ApiRequest request) {
        return request.vhost().findPolicy(request.name("name"), operator);
    }

    private static FieldTable describe(InVhost<Policy> policy) {
        return policy.row(policy.value().toTable()).build();
    }
}
