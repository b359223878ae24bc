#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Linq;

    // What each name in a snapshot is called in the library that restores it.
    internal sealed class Renames
    {
        public readonly Code Code;
        // How many saved choices the library has had no value for, so far.
        public int LostChoices;
        // The former names that the snapshot's own library had.
        private readonly Renamed[] earlier;

        public Renames(Code code, Renamed[] earlier) => (Code, this.earlier) = (code, earlier);

        public string Behavior(string name) => Current(new Namespace(NameKind.Behavior), name, Code.BehaviorsByName.ContainsKey(name));

        public string Action(string name) => Current(new Namespace(NameKind.Action), name, Array.Exists(Code.Functions, it => it.Name == name));

        public string Event(string name) => Current(new Namespace(NameKind.Event), name, Code.EventNamed(name) is not null);

        // The name of a group or of its blackboard, which may go on after a slash.
        public string Group(string name)
        {
            var end = (name + "/").IndexOf('/');
            return Current(new Namespace(NameKind.Group), name.Substring(0, end), true) + name.Substring(end);
        }

        public string TypeName(string name) =>
            Current(new Namespace(NameKind.Type), name, Array.Exists(Code.Enums, it => it.Name == name) || Code.Handles.Contains(name));

        // An enum or a category, and one of its values.
        public (string Of, string Name) Choice(string savedOwner, string name)
        {
            var owner = TypeName(savedOwner);
            var exists = Array.Find(Code.Enums, it => it.Name == owner)?.Values.Contains(name) ?? false;
            return (owner, Current(new Namespace(NameKind.Value, savedOwner, owner), name, exists));
        }

        // The variant of a behavior that is for these descriptors.
        public Variant? VariantOf(Behavior behavior, (string Category, string Descriptor)[] savedWhen)
        {
            var when = Array.ConvertAll(savedWhen, it => Choice(it.Category, it.Descriptor));
            return Array.Find(behavior.Variants, it => it.NamedWhen.SequenceEqual(when));
        }

        // The declaration that had this name when the snapshot was taken comes first, since the name may have been used again.
        public string Current(Namespace among, string name, bool exists)
        {
            var candidates = Array.FindAll(Code.Renamed, it =>
                it.Kind == among.Kind && it.Owner == among.Owner && (it.Variant is null || it.Variant == among.Variant) && it.Formerly.Contains(name));
            return (Array.Find(candidates, it => NameInSnapshot(among, it) == name) ?? (exists ? null : candidates.FirstOrDefault()))?.Name ?? name;
        }

        // A declaration's name at the end of the longest part of its history that the snapshot knows.
        private string NameInSnapshot(Namespace among, Renamed renamed)
        {
            var known = 0;
            foreach (var other in earlier)
            {
                if (other.Kind == among.Kind && other.Owner == among.SavedOwner && other.History.SequenceEqual(renamed.History.Take(other.Formerly.Length + 1)))
                {
                    known = Math.Max(known, other.Formerly.Length);
                }
            }
            return renamed.History.ElementAt(known);
        }
    }

    // The declarations among which a name is unique.
    internal sealed class Namespace
    {
        public readonly NameKind Kind;
        // Their behavior, event or enum as the snapshot calls it, and as the library does.
        public readonly string SavedOwner, Owner;
        public readonly uint? Variant;

        public Namespace(NameKind kind, string savedOwner = "", string owner = "", uint? variant = null) =>
            (Kind, SavedOwner, Owner, Variant) = (kind, savedOwner, owner, variant);
    }
}
