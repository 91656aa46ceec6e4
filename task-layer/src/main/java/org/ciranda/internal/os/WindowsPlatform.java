package org.ciranda.internal.os;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryFlag;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.util.Base64;
import java.util.List;

/** Windows. */
final class WindowsPlatform implements Platform {
    private static final String SUSPEND_SCRIPT = """
            $nt = Add-Type -PassThru -Name Nt -Namespace Ciranda -MemberDefinition '
              [DllImport("ntdll.dll")] public static extern int NtSuspendProcess(IntPtr process);
              [DllImport("ntdll.dll")] public static extern int NtResumeProcess(IntPtr process);'
            $held = @()
            while ($id = [Console]::In.ReadLine()) {
              $process = Get-Process -Id $id -ErrorAction SilentlyContinue
              if ($process) { $null = $nt::NtSuspendProcess($process.Handle); $held += $process }
              [Console]::Out.WriteLine()
            }
            foreach ($process in $held) { $null = $nt::NtResumeProcess($process.Handle) }
            """;

    @Override
    public String name() {
        return "windows";
    }

    @Override
    public String hostName() {
        return String.valueOf(System.getenv("COMPUTERNAME"));
    }

    @Override
    public void createPrivateFolder(Path folder) throws IOException {
        if (Files.isDirectory(folder)) {
            return;
        }
        Files.createDirectories(folder);
        AclFileAttributeView acl = Files.getFileAttributeView(folder, AclFileAttributeView.class);
        if (acl == null) {
            throw new IOException(folder + " is on a disk that cannot keep other users out");
        }
        acl.setAcl(List.of(AclEntry.newBuilder()
                .setType(AclEntryType.ALLOW)
                .setPrincipal(folder.getFileSystem()
                        .getUserPrincipalLookupService()
                        .lookupPrincipalByName(System.getProperty("user.name")))
                .setPermissions(AclEntryPermission.values())
                .setFlags(AclEntryFlag.FILE_INHERIT, AclEntryFlag.DIRECTORY_INHERIT)
                .build()));
    }

    /** NTFS journals names itself, and a folder cannot be opened to sync it. */
    @Override
    public void syncFolder(Path folder) {}

    @Override
    public ProcessSuspender newSuspender() throws IOException {
        String script = Base64.getEncoder().encodeToString(SUSPEND_SCRIPT.getBytes(StandardCharsets.UTF_16LE));
        return new ProcessSuspender(
                new ProcessBuilder("powershell", "-NoProfile", "-NonInteractive", "-EncodedCommand", script));
    }

    @Override
    public Process startInBackground(ProcessBuilder builder) throws IOException {
        Process process = builder.start();
        process.getOutputStream().close();
        String lower = "(Get-Process -Id " + process.pid() + ").PriorityClass = 'Idle'";
        try {
            new ProcessBuilder("powershell", "-NoProfile", "-NonInteractive", "-Command", lower)
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start()
                    .getOutputStream()
                    .close();
        } catch (IOException e) {
            kill(process);
            throw e;
        }
        return process;
    }
}
