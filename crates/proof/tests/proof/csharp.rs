//! The `csharp` export, built and run with the .NET SDK.
