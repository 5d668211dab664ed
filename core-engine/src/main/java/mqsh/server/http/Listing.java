package mqsh.server.http;

import com.fasterxml.jackson.core.JsonGenerator;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Function;
import mqsh.model.FieldJson;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.Fields;
import mqsh.model.InvalidValueException;
import mqsh.pattern.PatternException;
import mqsh.pattern.Pcre;
import org.jspecify.annotations.Nullable;

/**
 * Applies a request's name filter, sorting, paging and columns to a list. Only rows that are needed get built. It sorts
 * with a heap, since that works one item at a time.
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
    /** How many rows are yet to be passed over, and then to be written. */
    private long skip;

    private long take = Long.MAX_VALUE;

    /** Items that {@code order} calls equal stay as they are given. */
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

    LongJson answer(List<T> all) {
        LongJson json = new LongJson().each(all, (item, out) -> admit(item));
        if (query("page") == null) {
            return writeRows(json);
        }
        int page = number("page", 1, Integer.MAX_VALUE);
        int size = number("page_size", DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE);
        json.once(out -> {
            int pages = (rows.size() + size - 1) / size;
            if (page > Math.max(1, pages)) {
                throw new InvalidValueException("page_out_of_range");
            }
            skip = (page - 1L) * size;
            take = size;
            out.writeStartObject();
            LongJson.write(
                    out,
                    FieldTable.builder()
                            .put("filtered_count", rows.size())
                            .put("item_count", Math.min(size, rows.size() - skip))
                            .put("page", page)
                            .put("page_count", pages)
                            .put("page_size", size)
                            .put("total_count", all.size())
                            .build());
            out.writeFieldName("items");
        });
        return writeRows(json).once(JsonGenerator::writeEndObject);
    }

    private void admit(T item) {
        FieldTable row = nameFilter == null && sortPath.isEmpty() ? FieldTable.EMPTY : describe.apply(item);
        if (nameFilter == null || matches(nameFilter, new Fields(row).text("name", ""))) {
            rows.add(new Keyed<>(item, sortPath.isEmpty() ? null : valueAt(row, sortPath), rows.size()));
        }
    }

    private LongJson writeRows(LongJson json) {
        return json.once(JsonGenerator::writeStartArray)
                .repeat(() -> take > 0 && !rows.isEmpty(), out -> {
                    T item = rows.remove().item();
                    if (skip-- <= 0) {
                        take--;
                        FieldJson.write(out, columns.select(describe.apply(item)));
                    }
                })
                .once(JsonGenerator::writeEndArray);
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
