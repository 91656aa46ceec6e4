package org.ciranda.task.site;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.ciranda.comm.Peer;
import org.ciranda.task.store.Format;
import org.ciranda.task.store.Offload;
import org.ciranda.task.store.Storage;

/** A site's {@link Pages} on this node's disk. Our own page is shown to others only as it is stored here. */
final class BookFile {
    private static final String FILE = "book";
    private static final Format FORMAT = new Format("CBOK", 1);

    private record Saved(List<Pages.Page> pages) {}

    private final Pages pages;
    private final Storage storage;
    private final Offload offload;

    /** Our page as last given to the disk, which may not have it yet. */
    private Pages.Page latest;

    private Pages.Page stored;
    private boolean ownChanged = true;
    private boolean othersChanged;

    BookFile(Peer self, Pages pages, Storage storage, Offload offload) {
        this.pages = pages;
        this.storage = storage;
        this.offload = offload;
        this.stored = new Pages.Page(self, 0, List.of());
        this.latest = stored;
    }

    /** Blocks. */
    List<Pages.Page> read() throws IOException {
        return storage.size(FILE) == 0 ? List.of() : FORMAT.decode(storage.read(FILE), FILE, Saved.class).pages;
    }

    Pages.Page ownPage() {
        return stored;
    }

    /** Our own first. */
    List<Pages.Page> allPages() {
        return withOthers(stored);
    }

    void ownChanged() {
        ownChanged = true;
    }

    void othersChanged() {
        othersChanged = true;
    }

    boolean isBehind() {
        return ownChanged || othersChanged;
    }

    void save(Runnable done, Consumer<IOException> failed) {
        Pages.Page own = ownChanged ? pages.turn() : latest;
        Saved saved = new Saved(withOthers(own));
        latest = own;
        ownChanged = false;
        othersChanged = false;
        offload.run(
                () -> storage.replace(FILE, FORMAT.encode(saved)),
                () -> {
                    stored = own;
                    done.run();
                },
                e -> {
                    ownChanged = true;
                    failed.accept(e);
                });
    }

    private List<Pages.Page> withOthers(Pages.Page own) {
        return Stream.concat(Stream.of(own), pages.others().stream()).toList();
    }
}
