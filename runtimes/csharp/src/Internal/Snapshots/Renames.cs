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

        public string Action(string name) => Current(new Namespace(NameKind.Action), name, Code.HasFunction(name));

        public string Event(string name) => Current(new Namespace(NameKind.Event), name, Code.EventNamed(name) is not null);

        // The name of a group or of its blackboard, which may go on after a slash.
        public string Group(string name)
        {
            var end = (name + "/").IndexOf('/');
            return Current(new Namespace(NameKind.Group), name.Substring(0, end), true) + name.Substring(end);
        }

        public string TypeName(string name) =>
            Current(new Namespace(NameKind.Type), name, Code.PositionOfEnum(name) >= 0 || Array.IndexOf(Code.Handles, name) >= 0);

        // An enum or a category, and one of its values.
        public (string Of, string Name) Choice(string savedOwner, string name)
        {
            var owner = TypeName(savedOwner);
            var exists = Code.PositionOfEnum(owner) is >= 0 and var nth && Array.IndexOf(Code.Enums[nth].Values, name) >= 0;
            return (owner, Current(new Namespace(NameKind.Value, savedOwner, owner), name, exists));
        }

        // The variant of a behavior that is for these descriptors.
        public Variant? VariantOf(Behavior behavior, (string Category, string Descriptor)[] savedWhen)
        {
            foreach (var variant in behavior.Variants)
            {
                var fits = variant.NamedWhen.Length == savedWhen.Length;
                for (var nth = 0; fits && nth < savedWhen.Length; nth++)
                {
                    fits = variant.NamedWhen[nth] == Choice(savedWhen[nth].Category, savedWhen[nth].Descriptor);
                }
                if (fits)
                {
                    return variant;
                }
            }
            return null;
        }

        // The declaration that had this name when the snapshot was taken comes first, since the name may have been used again.
        public string Current(in Namespace among, string name, bool exists)
        {
            string? first = null;
            foreach (var it in Code.Renamed)
            {
                if (it.Kind == among.Kind && it.Owner == among.Owner && (it.Variant is null || it.Variant == among.Variant) && Array.IndexOf(it.Formerly, name) >= 0)
                {
                    if (NameInSnapshot(among, it) == name)
                    {
                        return it.Name;
                    }
                    first ??= it.Name;
                }
            }
            return (exists ? null : first) ?? name;
        }

        // A declaration's name at the end of the longest part of its history that the snapshot knows.
        private string NameInSnapshot(in Namespace among, Renamed renamed)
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
    internal readonly struct Namespace
    {
        public readonly NameKind Kind;
        // Their behavior, event or enum as the snapshot calls it, and as the library does.
        public readonly string SavedOwner, Owner;
        public readonly uint? Variant;

        public Namespace(NameKind kind, string savedOwner = "", string owner = "", uint? variant = null) =>
            (Kind, SavedOwner, Owner, Variant) = (kind, savedOwner, owner, variant);
    }
}
