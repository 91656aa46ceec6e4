package org.ciranda.internal.client;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.ciranda.internal.blob.BlobPins;
import org.ciranda.internal.data.ValueFetch;
import org.ciranda.internal.protocol.Blob;
import org.ciranda.internal.protocol.RefId;
import org.jspecify.annotations.Nullable;

/** Gets the blobs of one job's results and attachments, also after the job's end. Used on the loop. */
final class ResultFetcher {
    private final ClientValues values;
    private final Function<Consumer<String>, KeeperConnection> connect;
    private final Map<ValueFetch, Consumer<String>> running = new LinkedHashMap<>();
    private @Nullable KeeperConnection connection;

    /** @param connect makes a connection to the job, given whom to tell if its results are gone */
    ResultFetcher(ClientValues values, Function<Consumer<String>, KeeperConnection> connect) {
        this.values = values;
        this.connect = connect;
    }

    /** Retains the blobs and refs, which the caller must release whether or not this works. */
    void fetch(List<Blob> blobs, List<RefId> refs, Runnable done, Consumer<String> failed) {
        values.retain(blobs, refs);
        ValueFetch fetch = values.newFetch(Duration.ZERO);
        running.put(fetch, failed);
        fetch.kept(
                blobs,
                connection(),
                () -> {
                    values.expire(blobs);
                    end(fetch);
                    values.whenBorrowed(refs, done);
                },
                reason -> {
                    end(fetch);
                    failed.accept(reason);
                });
    }

    /** They stay cached for a while, or until they have been fetched for a reader. */
    void prefetch(List<Blob> blobs) {
        ValueFetch fetch = values.newFetch(BlobPins.VALUE_LINGER);
        running.put(fetch, reason -> {});
        fetch.kept(blobs, connection(), () -> end(fetch), reason -> end(fetch));
    }

    private KeeperConnection connection() {
        if (connection == null) {
            connection = connect.apply(this::gone);
        }
        return connection;
    }

    private void gone(String reason) {
        connection = null;
        new LinkedHashMap<>(running).forEach((fetch, failed) -> {
            end(fetch);
            failed.accept(reason);
        });
    }

    private void end(ValueFetch fetch) {
        running.remove(fetch);
        fetch.close();
    }
}
