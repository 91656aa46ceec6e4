package org.ciranda.internal.codec;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.invoke.SerializedLambda;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.ciranda.internal.protocol.Blob;
import org.ciranda.internal.protocol.Limits;

/**
 * Finds the large values that lambdas capture. Written ahead of the lambda, each gives the same blob whatever else is captured, and so
 * is sent only once. They stay in one stream with it, so objects that they share with each other are still shared.
 */
final class CapturedValues {
    /** Keeps nothing, and fails once it has been given so many bytes. */
    private static final class Counter extends OutputStream {
        final long limit;
        long count;

        Counter(long limit) {
            this.limit = limit;
        }

        @Override
        public void write(int octet) throws IOException {
            write(new byte[1], 0, 1);
        }

        @Override
        public void write(byte[] bytes, int from, int length) throws IOException {
            count += length;
            if (count >= limit) {
                throw new EOFException();
            }
        }
    }

    private final ValueStore store;
    private final Set<Object> seen = Sets.newIdentityHashSet();
    private final List<Object> large = new ArrayList<>();

    private CapturedValues(ValueStore store) {
        this.store = store;
    }

    /** Arrays and strings come first. Other objects follow, the largest first, since a change in one can alter the bytes of the next. */
    static List<Object> largeIn(Object value, ValueStore store) throws IOException {
        CapturedValues captured = new CapturedValues(store);
        captured.searchLambdasIn(value);
        Map<Boolean, List<Object>> flat =
                captured.large.stream().collect(Collectors.partitioningBy(ValueCodec::isFlat));
        List<Object> objects = new ArrayList<>(requireNonNull(flat.get(false)));
        if (objects.size() > 1) {
            IdentityHashMap<Object, Long> sizes = new IdentityHashMap<>();
            for (Object object : objects) {
                sizes.put(object, captured.measure(object, Limits.VALUE_BYTES, new ArrayList<>()));
            }
            objects.sort(Comparator.comparingLong(object -> -requireNonNull(sizes.get(object))));
        }
        return Stream.concat(requireNonNull(flat.get(true)).stream(), objects.stream())
                .toList();
    }

    /** Only the lambdas near the start of a value are found, which is where a task has them. */
    private void searchLambdasIn(Object value) throws IOException {
        List<SerializedLambda> lambdas = new ArrayList<>();
        long unused = measure(value, Blob.MIN_BYTES, lambdas);
        for (SerializedLambda lambda : lambdas) {
            for (int i = 0; i < lambda.getCapturedArgCount(); i++) {
                Object argument = lambda.getCapturedArg(i);
                if (argument == null || !seen.add(argument)) {
                    continue;
                }
                if (argument.getClass().isHidden()) {
                    searchLambdasIn(argument);
                } else if (measure(argument, Blob.MIN_BYTES, new ArrayList<>()) >= Blob.MIN_BYTES) {
                    large.add(argument);
                }
            }
        }
    }

    /** The bytes that a value takes, up to about a limit. It adds the lambdas that it meets to a list. */
    private long measure(Object value, long limit, List<SerializedLambda> lambdas) throws IOException {
        Counter counter = new Counter(limit);
        ValueOutputStream out = new ValueOutputStream(counter, store) {
            @Override
            protected Object replaceObject(Object object) {
                if (object instanceof SerializedLambda lambda) {
                    lambdas.add(lambda);
                }
                return object;
            }
        };
        out.watchObjects();
        try {
            out.writeValue(value);
        } catch (IOException e) {
            if (counter.count < limit) {
                throw e;
            }
        }
        return counter.count;
    }
}
