package mqsh.server.http;

import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.Fields;
import mqsh.model.InvalidValueException;
import mqsh.pattern.PatternException;
import mqsh.pattern.Pcre;
import org.jspecify.annotations.Nullable;

/** Applies a request's name filter, sorting, paging and columns to a list. Only rows that are needed get built. */
record Listing(ApiRequest request) {
    private static final int DEFAULT_PAGE_SIZE = 100;
    private static final int MAX_PAGE_SIZE = 500;

    private record Keyed<T>(T item, @Nullable FieldValue key) {}

    <T> FullHttpResponse answer(List<T> all, Function<T, FieldTable> describe) {
        Columns columns = Columns.of(query("columns"));
        if (query("page") == null) {
            return Responses.jsonArray(
                    sorted(all, describe).stream().map(describe).map(columns::select));
        }
        int page = number("page", 1, Integer.MAX_VALUE);
        int size = number("page_size", DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE);
        List<T> rows = sorted(named(all, describe), describe);
        int pages = (rows.size() + size - 1) / size;
        if (page > Math.max(1, pages)) {
            return Responses.error(HttpResponseStatus.BAD_REQUEST, "page_out_of_range");
        }
        List<FieldValue> items = rows.stream()
                .skip((page - 1L) * size)
                .limit(size)
                .map(describe)
                .map(columns::select)
                .toList();
        return Responses.json(FieldTable.builder()
                .put("filtered_count", rows.size())
                .put("item_count", items.size())
                .put("items", new FieldValue.Array(items))
                .put("page", page)
                .put("page_count", pages)
                .put("page_size", size)
                .put("total_count", all.size())
                .build());
    }

    /** As on RabbitMQ, the filter ignores case, and counts only when paging. */
    private <T> List<T> named(List<T> all, Function<T, FieldTable> describe) {
        String name = query("name");
        if (name == null || name.isEmpty()) {
            return all;
        }
        try {
            Pcre pattern = Pcre.compile("(?i)" + (request.flag("use_regex") ? name : Pcre.quote(name)));
            return all.stream()
                    .filter(item -> matches(pattern, new Fields(describe.apply(item)).text("name", "")))
                    .toList();
        } catch (PatternException e) {
            throw new InvalidValueException("'" + name + "' " + e.getMessage());
        }
    }

    private <T> List<T> sorted(List<T> items, Function<T, FieldTable> describe) {
        String field = query("sort");
        List<T> sorted = new ArrayList<>(items);
        if (field != null) {
            String[] path = field.split("\\.", -1);
            sorted = items.stream()
                    .map(item -> new Keyed<>(item, valueAt(describe.apply(item), path)))
                    .sorted((first, second) -> compare(first.key(), second.key()))
                    .map(Keyed::item)
                    .collect(Collectors.toCollection(ArrayList::new));
        }
        if (request.flag("sort_reverse")) {
            Collections.reverse(sorted);
        }
        return sorted;
    }

    private static @Nullable FieldValue valueAt(FieldTable row, String[] path) {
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
