package mqsh.server.management;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Function;
import java.util.stream.Stream;
import mqsh.model.DefinitionFields;
import mqsh.model.FieldJson;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.InvalidValueException;
import mqsh.pattern.PatternException;
import mqsh.pattern.Pcre;
import org.jspecify.annotations.Nullable;

/**
 * Applies a request's name filter, sorting, paging and columns to a list. Only rows that are needed get built. It sorts
 * with a heap, so that a long sort can be spread over the broker's turns.
 */
final class Listing<T> {
    private static final int DEFAULT_PAGE_SIZE = 100;
    private static final int MAX_PAGE_SIZE = 500;

    private record Keyed<T>(T item, @Nullable FieldValue key, int position) {}

    private final ApiRequest request;
    private final Function<T, FieldTable> describe;
    private final Columns columns;
    private final List<String> sortPath;
    private final @Nullable Pcre nameFilter;
    private final PriorityQueue<Keyed<T>> rows;
    private int admitted;

    /** The sort is stable. */
    Listing(ApiRequest request, Comparator<T> order, Function<T, FieldTable> describe) {
        this.request = request;
        this.describe = describe;
        this.columns = Columns.of(query("columns"));
        String sort = query("sort");
        this.sortPath = sort == null ? List.of() : List.of(sort.split("\\.", -1));
        this.nameFilter = nameFilter();
        Comparator<Keyed<T>> byKey = (first, second) -> sort == null ? 0 : compare(first.key(), second.key());
        Comparator<Keyed<T>> ascending = byKey.thenComparing(Keyed::item, order).thenComparingInt(Keyed::position);
        this.rows = new PriorityQueue<>(request.flag("sort_reverse") ? ascending.reversed() : ascending);
    }

    JsonSteps answer(List<T> all) {
        if (query("page") == null) {
            return new JsonSteps()
                    .each(all, (item, out) -> admit(item))
                    .once(JsonGenerator::writeStartArray)
                    .repeat(() -> !rows.isEmpty(), out -> write(rows.remove().item(), out))
                    .once(JsonGenerator::writeEndArray);
        }
        int page = number("page", 1, Integer.MAX_VALUE);
        int size = number("page_size", DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE);
        JsonSteps json = new JsonSteps();
        List<Integer> sorted = sort(all, json);
        ArrayDeque<Integer> onPage = new ArrayDeque<>();
        return json.once(out -> {
                    int pages = (sorted.size() + size - 1) / size;
                    if (page > Math.max(1, pages)) {
                        throw new InvalidValueException("page_out_of_range");
                    }
                    onPage.addAll(sorted.subList((page - 1) * size, Math.min(page * size, sorted.size())));
                    out.writeStartObject();
                    JsonSteps.write(
                            out,
                            FieldTable.builder()
                                    .put("filtered_count", sorted.size())
                                    .put("item_count", onPage.size())
                                    .put("page", page)
                                    .put("page_count", pages)
                                    .put("page_size", size)
                                    .put("total_count", all.size())
                                    .build());
                    out.writeArrayFieldStart("items");
                })
                .repeat(() -> !onPage.isEmpty(), out -> write(all.get(onPage.remove()), out))
                .once(JsonGenerator::writeEndArray)
                .once(JsonGenerator::writeEndObject);
    }

    /**
     * Adds the steps that filter and sort. The returned list has the items' sorted positions once those steps have run.
     */
    private List<Integer> sort(List<T> all, JsonSteps json) {
        String asked = request.call().path() + " "
                + Stream.of("sort", "sort_reverse", "name", "use_regex")
                        .map(this::query)
                        .toList();
        // An order by any other field cannot be reused, because its values may have changed.
        boolean lasts = sortPath.isEmpty() || sortPath.equals(List.of("name"));
        List<Integer> known = lasts ? request.sortCache().recall(asked, all) : null;
        if (known != null) {
            return known;
        }
        List<Integer> sorted = new ArrayList<>();
        json.each(all, (item, out) -> admit(item))
                .repeat(() -> !rows.isEmpty(), out -> sorted.add(rows.remove().position()))
                .once(out -> request.sortCache().remember(asked, all, sorted));
        return sorted;
    }

    private void admit(T item) {
        int position = admitted++;
        FieldTable row = nameFilter == null && sortPath.isEmpty() ? FieldTable.EMPTY : describe.apply(item);
        if (nameFilter == null || matches(nameFilter, new DefinitionFields(row).text("name", ""))) {
            rows.add(new Keyed<>(item, sortPath.isEmpty() ? null : valueAt(row, sortPath), position));
        }
    }

    private void write(T item, JsonGenerator out) throws IOException {
        FieldJson.write(out, columns.select(describe.apply(item)));
    }

    /** As on RabbitMQ, the filter ignores case, and counts only when paging. */
    private @Nullable Pcre nameFilter() {
        String name = query("name");
        if (name == null || name.isEmpty() || query("page") == null) {
            return null;
        }
        try {
            return Pcre.compile("(?i)" + (request.flag("use_regex") ? name : Pcre.quote(name)));
        } catch (PatternException e) {
            throw new InvalidValueException("'" + name + "' " + e.getMessage());
        }
    }

    private static @Nullable FieldValue valueAt(FieldTable row, List<String> path) {
        FieldValue value = row;
        for (String name : path) {
            value = value instanceof FieldTable table ? table.get(name) : null;
        }
        return value;
    }

    /** Numbers by size, then everything else as text. */
    private static int compare(@Nullable FieldValue first, @Nullable FieldValue second) {
        int bySize = Double.compare(size(first), size(second));
        return bySize != 0 ? bySize : String.valueOf(first).compareTo(String.valueOf(second));
    }

    private static double size(@Nullable FieldValue value) {
        if (value instanceof FieldValue.Integral number) {
            return (double) number.value();
        }
        return value instanceof FieldValue.Floating number ? number.value() : value == null ? 0 : Double.NaN;
    }

    private int number(String name, int absent, int max) {
        String text = query(name);
        long value = text == null ? absent : text.matches("[0-9]{1,18}") ? Long.parseLong(text) : 0;
        if (value < 1 || value > max) {
            throw new InvalidValueException(name + " must be a number from 1 to " + max + ", not '" + text + "'");
        }
        return (int) value;
    }

    private @Nullable String query(String name) {
        return request.call().query(name);
    }

    private static boolean matches(Pcre filter, String name) {
        Pcre.Search search = filter.searchAsCurrent(name);
        if (search == Pcre.Search.UNKNOWN) {
            throw new InvalidValueException("the name filter takes too long on '" + name + "'; simplify it");
        }
        return search == Pcre.Search.FOUND;
    }
}
