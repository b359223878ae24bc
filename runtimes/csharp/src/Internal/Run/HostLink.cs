#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Runtime.ExceptionServices;

    // The way to the host. It records what passes, and keeps the host's exceptions from tearing a tick in two.
    internal sealed class HostLink : IDisposable
    {
        public Recorder? Recorder;
        public Host? Host;
        private Exception? firstException;

        public void RequireIdle()
        {
            if (Host is not null)
            {
                throw new InvalidOperationException("A host cannot change or save the runtime that is calling it. Do that after the tick.");
            }
        }

        // Until it is disposed.
        public HostLink Open(Host host)
        {
            RequireIdle();
            Host = host ?? throw new ArgumentNullException(nameof(host));
            return this;
        }

        public void Dispose()
        {
            var exception = firstException;
            (Host, firstException) = (null, null);
            if (exception is not null)
            {
                ExceptionDispatchInfo.Capture(exception).Throw();
            }
        }

        public Value Call(HostCall call)
        {
            Value answer;
            try
            {
                answer = Host!.Call(call);
            }
            catch (Exception exception)
            {
                throw Failure(call, exception);
            }
            Recorder?.Call(call, answer, null);
            return answer;
        }

        // The error that a host's exception counts as.
        public Fault Failure(HostCall call, Exception exception)
        {
            var error = ErrorFrom(exception);
            Recorder?.Call(call, Value.Null, error);
            return new Fault(error);
        }

        public void Start(ActionId action, HostCall call)
        {
            string? error = null;
            try
            {
                Host!.Start(action, call);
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
                var said = Host!.PollAfter(agent, action, seconds);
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
                    case EntryKind.Cancel: Host!.Cancel(agent, action); break;
                    case EntryKind.Suspend: Host!.Suspend(agent, action); break;
                    case EntryKind.Resume: Host!.Resume(agent, action); break;
                    case EntryKind.Created: Host!.AgentCreated(agent, name); break;
                    default: Host!.AgentDestroyed(agent); break;
                }
            }
            catch (Exception exception)
            {
                firstException ??= exception;
            }
        }

        private string ErrorFrom(Exception exception)
        {
            firstException ??= exception is Fault ? null : exception;
            return Unicode.WellFormed(exception.Message ?? "");
        }
    }
}
