#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Collections.Concurrent;
    using System.IO;
    using System.Net.WebSockets;
    using System.Text;
    using System.Threading;
    using System.Threading.Tasks;

    // Keeps trying to reach the editor. All waiting is done on other threads, so that no tick is held up.
    internal sealed class EditorLink : IDisposable
    {
        private const string Start = "ws://127.0.0.1:";
        private const int BetweenTriesMs = 300, PatienceMs = 5_000;

        private readonly CancellationTokenSource life = new();
        private Connection? newest;

        public EditorLink(string? address)
        {
            if (address is not null && Parse(address) is null)
            {
                throw new Fault($"the editor's address must begin with {Start}; copy it from the Game workspace");
            }
            Task.Run(() => KeepTrying(address));
        }

        // The connection that is open, if one is.
        public Connection? Open => Volatile.Read(ref newest) is { IsClosed: false } open ? open : null;

        public void Dispose() => life.Cancel();

        // Refuses every other host, so that a run is never sent off this machine.
        private static Uri? Parse(string address) =>
            address.Trim().StartsWith(Start, StringComparison.Ordinal) && Uri.TryCreate(address.Trim(), UriKind.Absolute, out var uri) && uri.Host == "127.0.0.1" ? uri : null;

        private static string Find() => Environment.GetEnvironmentVariable("SANDTABLE_ATTACH")
            ?? File.ReadAllText(Path.Combine(Environment.GetFolderPath(Environment.SpecialFolder.UserProfile), ".sandtable-attach"));

        private async Task KeepTrying(string? address)
        {
            for (; !life.IsCancellationRequested; await Task.Delay(BetweenTriesMs))
            {
                using var socket = new ClientWebSocket();
                var connection = new Connection(CancellationTokenSource.CreateLinkedTokenSource(life.Token));
                try
                {
                    socket.Options.Proxy = null;
                    connection.End.CancelAfter(PatienceMs);
                    await socket.ConnectAsync(Parse(address ?? Find())!, connection.End.Token);
                    connection.End.CancelAfter(Timeout.Infinite);
                    Volatile.Write(ref newest, connection);
                    await Task.WhenAny(connection.Read(socket), connection.Write(socket));
                }
                catch (Exception)
                {
                    // Whatever has kept it from the editor, the remedy is to try again.
                }
                connection.End.Cancel();
            }
        }

        internal sealed class Connection
        {
            // The most that may wait in each direction. With more, the connection closes.
            private const long MostBytes = 64 << 20, MessageBytes = 64;

            public readonly CancellationTokenSource End;
            private readonly ConcurrentQueue<string> outgoing = new(), incoming = new();
            private readonly SemaphoreSlim hasOutgoing = new(0);
            private long outward, inward;

            public Connection(CancellationTokenSource end) => End = end;

            public bool IsClosed => End.IsCancellationRequested;

            public void Send(string message)
            {
                Queue(outgoing, ref outward, message);
                hasOutgoing.Release();
            }

            public string? Receive() => Take(incoming, ref inward);

            public async Task Read(WebSocket socket)
            {
                var (buffer, message) = (new byte[1 << 16], new MemoryStream());
                while (message.Length <= MostBytes && await socket.ReceiveAsync(new ArraySegment<byte>(buffer), End.Token) is { CloseStatus: null } part)
                {
                    message.Write(buffer, 0, part.Count);
                    if (part.EndOfMessage)
                    {
                        Queue(incoming, ref inward, Encoding.UTF8.GetString(message.ToArray()));
                        message.SetLength(0);
                    }
                }
            }

            public async Task Write(WebSocket socket)
            {
                while (true)
                {
                    await hasOutgoing.WaitAsync(End.Token);
                    var bytes = Encoding.UTF8.GetBytes(Take(outgoing, ref outward) ?? "");
                    End.CancelAfter(PatienceMs);
                    await socket.SendAsync(new ArraySegment<byte>(bytes), WebSocketMessageType.Text, true, End.Token);
                    End.CancelAfter(Timeout.Infinite);
                }
            }

            private static string? Take(ConcurrentQueue<string> queue, ref long waiting)
            {
                Interlocked.Add(ref waiting, queue.TryDequeue(out var message) ? -message.Length - MessageBytes : 0);
                return message;
            }

            private void Queue(ConcurrentQueue<string> queue, ref long waiting, string message)
            {
                queue.Enqueue(message);
                if (Interlocked.Add(ref waiting, message.Length + MessageBytes) > MostBytes)
                {
                    End.Cancel();
                }
            }
        }
    }
}
