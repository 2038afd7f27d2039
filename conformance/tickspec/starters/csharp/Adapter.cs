// Connects a library to tickspec. In this folder, run: tickspec check --timeout 20 -- dotnet run
//
// As written, it calls the two placeholders, so the verdict says nothing about your code.
// Change what is marked REPLACE, here and in the two adapters. tickspec's docs/engines.md lists every call.

public static class Adapter
{
    public static Tickspec.Server NewServer() => new Tickspec.Server
    {
        Name = "C# starter on its placeholders (not your code)", // REPLACE
        Fsm = () => new FsmAdapter(), // No FSM? Delete this line, FsmAdapter.cs and PlaceholderFsm.cs.
        State = () => new StateAdapter(), // No world states? Delete this line, StateAdapter.cs and PlaceholderStates.cs.
        // Limits = { ["states"] = 48 }, // Only where your library has a limit below the sizes that the kit tries.
    };

    public static void Main() => NewServer().Run();
}
