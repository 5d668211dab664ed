package mqsh.routing;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mqsh.model.Envelope;
import mqsh.model.entity.Binding;
import org.jspecify.annotations.Nullable;

/**
 * A trie of binding keys. Matching advances the set of live nodes one word at a time and visits a node at most once
 * per word, so it takes O(words x live nodes) however many {@code #} the patterns hold.
 */
final class TopicMatcher implements BindingMatcher {
    private final Node root = new Node(null, "");
    private List<Node> live = new ArrayList<>();
    private List<Node> next = new ArrayList<>();
    private long step;

    /** An empty key has no words, while an empty word between dots counts. */
    static List<String> words(String key) {
        return key.isEmpty() ? List.of() : List.of(key.split("\\.", -1));
    }

    @Override
    public void add(Binding binding) {
        Node node = nodeFor(binding);
        if (node.bindings == null) {
            node.bindings = new LinkedHashSet<>(2);
        }
        node.bindings.add(binding);
    }

    @Override
    public void remove(Binding binding) {
        Node node = nodeFor(binding);
        if (node.bindings != null && node.bindings.remove(binding) && node.bindings.isEmpty()) {
            node.bindings = null;
        }
        for (; node.parent != null && node.isUnused(); node = node.parent) {
            node.parent.setChild(node.word, null);
        }
    }

    @Override
    public boolean readsOnlyKeys() {
        return true;
    }

    @Override
    public void match(Envelope envelope, List<Binding> matches) {
        for (String key : envelope.keys()) {
            advanceThrough(key);
            for (int i = 0; i < live.size(); i++) {
                Set<Binding> bindings = live.get(i).bindings;
                if (bindings != null) {
                    for (Binding binding : bindings) {
                        matches.add(binding);
                    }
                }
            }
        }
    }

    private void advanceThrough(String key) {
        step++;
        enter(root);
        swap();
        for (int start = 0; !key.isEmpty() && start <= key.length() && !live.isEmpty(); ) {
            int dot = key.indexOf('.', start);
            int end = dot < 0 ? key.length() : dot;
            String word = key.substring(start, end);
            step++;
            for (int i = 0; i < live.size(); i++) {
                Node node = live.get(i);
                enter(node.repeats ? node : null);
                enter(node.literals == null ? null : node.literals.get(word));
                enter(node.star);
            }
            swap();
            start = end + 1;
        }
    }

    /** A {@code #} below the node is entered too, because it may stand for no words. */
    private void enter(@Nullable Node entered) {
        for (Node node = entered; node != null && node.enteredAtStep != step; node = node.hash) {
            node.enteredAtStep = step;
            next.add(node);
        }
    }

    private void swap() {
        List<Node> spent = live;
        live = next;
        next = spent;
        next.clear();
    }

    private Node nodeFor(Binding binding) {
        Node node = root;
        for (String word : words(binding.routingKey())) {
            Node child = node.child(word);
            if (child == null) {
                child = new Node(node, word);
                node.setChild(word, child);
            }
            node = child;
        }
        return node;
    }

    private static final class Node {
        final @Nullable Node parent;
        final String word;
        final boolean repeats;

        @Nullable
        Map<String, Node> literals;

        @Nullable
        Node star;

        @Nullable
        Node hash;

        @Nullable
        Set<Binding> bindings;

        long enteredAtStep;

        Node(@Nullable Node parent, String word) {
            this.parent = parent;
            this.word = word;
            this.repeats = word.equals("#");
        }

        @Nullable
        Node child(String childWord) {
            return switch (childWord) {
                case "*" -> star;
                case "#" -> hash;
                default -> literals == null ? null : literals.get(childWord);
            };
        }

        void setChild(String childWord, @Nullable Node child) {
            switch (childWord) {
                case "*" -> star = child;
                case "#" -> hash = child;
                default -> {
                    Map<String, Node> children = literals == null ? new HashMap<>(2) : literals;
                    children.compute(childWord, (unusedWord, old) -> child);
                    literals = children.isEmpty() ? null : children;
                }
            }
        }

        boolean isUnused() {
            return bindings == null && literals == null && star == null && hash == null;
        }
    }
}
