#nullable enable

namespace Sandtable.Internal
{
    using System;

    // A behavior that is ready to go on a stack: its variant is chosen and its arguments converted.
    internal readonly struct Launch
    {
        public readonly Node Node;
        public readonly Value[] Arguments;

        // Parameters without an argument keep their default, or their type's zero.
        public Launch(Code code, Globals globals, string name, Value[] given)
        {
            var behavior = code.BehaviorNamed(name);
            var parameters = behavior.Parameters.Slots;
            if (given.Length > parameters.Count)
            {
                throw new Fault($"`{name}` was given {given.Length} arguments, and takes {parameters.Count}");
            }
            Arguments = given.Length == 0 ? Array.Empty<Value>() : new Value[given.Length];
            for (var nth = 0; nth < given.Length; nth++)
            {
                Arguments[nth] = code.Convert(given[nth], parameters[nth].Type);
            }
            Node = globals.Choose(behavior);
        }
    }
}
