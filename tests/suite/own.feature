Feature: A user's scenarios, some of them wrong on purpose

  Background:
    Given a machine with the states "calm", "raging"

  Scenario: Right
    Given a hook "roar" on entering "raging" that does this:
      """
      reads the machine
      """
    When the machine is started
    And the machine is sent to "raging"
    Then the calls are:
      """
      "roar" is called
        it finds that the machine is in "raging"
      """

  Scenario: Wrong last step
    When the machine is started
    Then the machine is in "raging" at time 99

  Scenario: Wrong middle step
    When the machine is started
    Then the machine is in "raging"
    And the machine is in "calm"

  Scenario Outline: Rows
    When the machine is started
    Then the machine is in "<state>"

    Examples:
      | state  |
      | calm   |
      | raging |

  Scenario: Wrong doc string
    Given a hook "roar" on entering "raging"
    When the machine is started
    And the machine is sent to "raging"
    Then the calls are:
      """
      "roar" is called from "raging"
      """

  Rule: Errors

    Background:
      Given a hook "roar" on entering "raging" that throws "hoarse"
      When the machine is started

    Scenario: Last action throws
      When the machine is sent to "raging"

    Scenario: Action throws before a fact
      When the machine is sent to "raging"
      Then a snapshot shows it running

    Scenario: Action throws and only its calls are claimed
      When the machine is sent to "raging"
      Then only "roar" is called

    Scenario: Error is claimed after a fact
      When the machine is sent to "raging"
      Then a snapshot shows it running
      And it throws "hoarse"

    Scenario: Another error is claimed
      When the machine is sent to "raging"
      Then only "roar" is called
      And it throws "tired"

    Scenario: Right error and wrong calls
      When the machine is sent to "raging"
      Then it throws "hoarse"
      And nothing is called

    Scenario: Own action throws last
      When the alarm is raised

    Scenario: Own action throws before a fact
      When the alarm is raised
      Then a snapshot shows it running

    Scenario: Action throws before an own action
      When the machine is sent to "raging"
      And the alarm is raised

    Scenario: Action throws before an own fact
      When the machine is sent to "raging"
      Then the beast is somewhere

    Scenario: Own action and own fact before a claim
      When the alarm is raised
      Then the beast is somewhere
      And it throws "hoarse"

    Scenario: Own claim
      When the machine is sent to "raging"
      Then it returns to its cave hoarse

    Scenario: Sent command and a claim
      When the beast is poked
      Then it throws "hoarse"

    Scenario: Sent command and a wrong claim
      When the beast is poked
      Then it succeeds

  Rule: Steps

    Scenario: Own step adds a hook
      Given the beast roars in its rage
      And a hook "sigh" on exiting "calm"
      When the machine is started
      And the alarm is raised
      Then the calls are "sigh", "roar"

    Scenario: Own fact is wrong
      When the machine is started
      Then the beast rages
      And the machine is in "calm"

    Scenario: Unknown step
      When the machine is strated
      Then the machine is in "calm"

    Scenario: Unknown action
      Given a function "f" that thorws "x"

    Scenario: Unknown name
      When the machine "dog" is started

    Scenario: Unknown name in a script
      Given a hook "roar" on entering "raging" that releases "nobody"
      When the machine is started
      And the machine is sent to "raging"

    Scenario: Table
      When the machine is started
        | fast |

    Scenario: Only the background

    Scenario: Twice
      Then the machine is in "raging"

    Scenario: Twice
      Then the machine is in "calm"

    Scenario: Undeclared capability
      When a frame runs

    Scenario: Undeclared capability after an own step
      When the machine is started
      And the alarm is raised
      And a frame runs
      Then nothing is called

    @fsm.start-quiet
    Scenario: Tagged with a should
      Then the machine is in "raging"

    @fsm.time
    Scenario: Tagged with a must
      When the machine is started
      Then the machine is in "raging"
