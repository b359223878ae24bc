#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Runtime.ExceptionServices;

    // The only way to the host. It records what passes, and keeps the host's exceptions from tearing a tick in two.
    internal sealed class HostLink : IDisposable
    {
        public Recorder? Recorder;
        // What the last call gave.
        public HostAnswer Answer;
        private Host? host;
        private Exception? firstException;

        public void RequireIdle()
        {
            if (host is not null)
            {
                throw new InvalidOperationException("A host cannot change or save the runtime that is calling it. Do that after the tick.");
            }
        }

        // Until it is disposed.
        public HostLink Open(Host host)
        {
            RequireIdle();
            this.host = host ?? throw new ArgumentNullException(nameof(host));
            return this;
        }

        public void Dispose()
        {
            var exception = firstException;
            (host, firstException) = (null, null);
            if (exception is not null)
            {
                ExceptionDispatchInfo.Capture(exception).Throw();
            }
        }

        public void Call(AgentId agent, int function, Value[] arguments)
        {
            (Answer.Kind, Answer.X) = (ValueKind.Null, 0);
            try
            {
                host!.CallTyped(new HostCall(agent, function, arguments), ref Answer);
            }
            catch (Exception exception)
            {
                throw Failure(new HostCall(agent, function, arguments), exception);
            }
            if (Recorder is not null)
            {
                Record(agent, function, arguments);
            }
        }

        public void Start(ActionId action, HostCall call)
        {
            string? error = null;
            try
            {
                host!.Start(action, call);
            }
            catch (Exception exception)
            {
                error = ErrorFrom(exception);
            }
            Recorder?.Start(action, call, error);
            if (error is not null)
            {
                throw new Fault(error);
            }
        }

        public Progress Poll(AgentId agent, ActionId action, double seconds)
        {
            var progress = Progress.Failed;
            try
            {
                var said = host!.PollAfter(agent, action, seconds);
                progress = said is >= Progress.Running and <= Progress.Failed ? said : throw new InvalidOperationException("Poll gave no value of Progress.");
            }
            catch (Exception exception)
            {
                firstException ??= exception;
            }
            Recorder?.Poll(agent, action, progress);
            return progress;
        }

        // What needs no answer: Cancel, Suspend, Resume, Created or Destroyed.
        public void Tell(EntryKind news, AgentId agent, ActionId action = default, string name = "")
        {
            Recorder?.News(news, agent, action, name);
            try
            {
                switch (news)
                {
                    case EntryKind.Cancel: host!.Cancel(agent, action); break;
                    case EntryKind.Suspend: host!.Suspend(agent, action); break;
                    case EntryKind.Resume: host!.Resume(agent, action); break;
                    case EntryKind.Created: host!.AgentCreated(agent, name); break;
                    default: host!.AgentDestroyed(agent); break;
                }
            }
            catch (Exception exception)
            {
                firstException ??= exception;
            }
        }

        private void Record(AgentId agent, int function, Value[] arguments) => Recorder!.Call(new HostCall(agent, function, arguments), Answer.ToValue(), null);

        private Fault Failure(HostCall call, Exception exception)
        {
            var error = ErrorFrom(exception);
            Recorder?.Call(call, Value.Null, error);
            return new Fault(error);
        }

        private string ErrorFrom(Exception exception)
        {
            firstException ??= exception is Fault ? null : exception;
            return Unicode.WellFormed(exception.Message ?? "");
        }
    }
}
