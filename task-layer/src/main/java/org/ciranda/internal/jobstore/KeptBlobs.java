package org.ciranda.internal.jobstore;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.ciranda.internal.blob.BlobPins;
import org.ciranda.internal.protocol.Blob;
import org.ciranda.internal.protocol.BlobOwner;
import org.ciranda.internal.protocol.LogEntry;
import org.ciranda.internal.storage.BlockingIo;

/** The blobs that one job keeps on this node, by owner. It pins them, and for a durable job keeps its {@link PinFile} up to date. */
final class KeptBlobs {
    private static final int OWNERS_PER_RECORD = 1_000;

    private final BlobPins pins;
    private final BlobPins codePins;
    private final PinFile file;
    private final BlockingIo io;
    private final Map<BlobOwner, Set<Blob>> owners = new LinkedHashMap<>();
    private final List<LogEntry> unwritten = new ArrayList<>();

    /** How many records the file has; or -1 if it has to be written anew. */
    private long records = -1;

    private boolean hasFile;

    KeptBlobs(BlobPins pins, BlobPins codePins, PinFile file, BlockingIo io) {
        this.pins = pins;
        this.codePins = codePins;
        this.file = file;
        this.io = io;
    }

    boolean has(BlobOwner owner) {
        return owners.containsKey(owner);
    }

    boolean hasInputs() {
        return owners.keySet().stream()
                .anyMatch(owner -> owner instanceof BlobOwner.Inputs || owner instanceof BlobOwner.GraphInput);
    }

    boolean isEmpty() {
        return owners.isEmpty();
    }

    boolean isPinned(Blob blob) {
        return pins.has(blob) || codePins.has(blob);
    }

    List<Blob> blobs() {
        return owners.values().stream().flatMap(Set::stream).toList();
    }

    List<BlobOwner> owners() {
        return List.copyOf(owners.keySet());
    }

    void retain(BlobOwner owner, List<Blob> blobs) {
        if (blobs.isEmpty()) {
            return;
        }
        Set<Blob> its = owners.computeIfAbsent(owner, unused -> new LinkedHashSet<>());
        List<Blob> added = blobs.stream().filter(its::add).toList();
        pinsOf(owner).pin(added);
        // The log's first entry names the code, and is read at every start.
        if (!added.isEmpty() && !(owner instanceof BlobOwner.Code)) {
            unwritten.add(new LogEntry.Retained(List.of(new BlobOwner.Needs(owner, added, List.of()))));
        }
    }

    void release(BlobOwner owner) {
        Set<Blob> its = owners.remove(owner);
        if (its != null) {
            pinsOf(owner).unpin(List.copyOf(its));
            if (!(owner instanceof BlobOwner.Code)) {
                unwritten.add(new LogEntry.Released(List.of(owner)));
            }
        }
    }

    /** What it has now came from its file. */
    void loaded(boolean whole) {
        hasFile = true;
        if (whole) {
            unwritten.clear();
        }
    }

    boolean hasUnsaved() {
        return !unwritten.isEmpty();
    }

    /** For a transient job, which has no file. */
    void skipSaving() {
        unwritten.clear();
    }

    /** Calls back once the file has every change so far. */
    void save(Runnable saved, Consumer<IOException> failed) {
        if (unwritten.isEmpty() && !hasFile) {
            saved.run();
            return;
        }
        boolean anew = !unwritten.isEmpty()
                && (records < 0 || records + unwritten.size() > 2L * owners.size() + OWNERS_PER_RECORD);
        List<LogEntry> changes = anew ? everything() : List.copyOf(unwritten);
        records = anew ? owners.size() : records < 0 ? records : records + changes.size();
        unwritten.clear();
        hasFile = true;
        // With no change it still waits its turn, for an earlier write may be under way.
        io.run(() -> file.write(changes, anew), saved, e -> {
            records = -1;
            unwritten.add(new LogEntry.Released(List.of()));
            failed.accept(e);
        });
    }

    /** A file that cannot be deleted now is at the next start. */
    void delete() {
        pins.close();
        codePins.close();
        owners.clear();
        unwritten.clear();
        if (hasFile) {
            io.run(file::delete, () -> {}, e -> {});
        }
    }

    private List<LogEntry> everything() {
        List<BlobOwner.Needs> all = owners.entrySet().stream()
                .filter(owner -> !(owner.getKey() instanceof BlobOwner.Code))
                .map(owner -> new BlobOwner.Needs(owner.getKey(), List.copyOf(owner.getValue()), List.of()))
                .toList();
        return Lists.partition(all, OWNERS_PER_RECORD).stream()
                .<LogEntry>map(LogEntry.Retained::new)
                .toList();
    }

    private BlobPins pinsOf(BlobOwner owner) {
        return owner instanceof BlobOwner.Code ? codePins : pins;
    }
}
