"""The known wrong rules, each as a diagnosis and a change to the right rule.

The first that explains every trial is the one named. Its message must be true of any code that
behaves so, and two that change the same field are never named together.
"""

from typing import Any, TypeAlias

Known: TypeAlias = tuple[tuple[str, dict[str, Any]], ...]

ANY_METHOD: Known = (
    ("bootstraps_past_end", {"bootstraps_past_end": True}),
    ("truncation_as_termination", {"truncation_ends": True}),
    ("gamma_forgotten", {"bootstrap_power": "zero", "discounts_rewards": False}),
    ("alpha_forgotten", {"arithmetic": "target"}),
    ("old_value_not_subtracted", {"arithmetic": "adds_target"}),
    ("old_value_dropped", {"arithmetic": "only_error"}),
    ("old_value_cancelled", {"arithmetic": "only_target"}),
    ("error_reversed", {"arithmetic": "subtracts_error"}),
    ("state_not_advanced", {"advances_state": False}),
)
ONE_STEP: Known = (
    *ANY_METHOD,
    ("last_step_never_updated", {"final_updates": "none"}),
    ("current_state_in_target", {"next_row": "current"}),
)

SARSA: Known = (
    *ONE_STEP,
    ("q_learning_target", {"next_value": "best"}),
    ("expected_sarsa_target", {"next_value": "expected"}),
    ("same_action_in_target", {"next_value": "repeated"}),
    ("next_action_drawn_twice", {"next_value": "drawn"}),
)
Q_LEARNING: Known = (
    *ONE_STEP,
    ("argmax_for_max", {"next_value": "best_index"}),
    ("min_for_max", {"next_value": "worst"}),
    ("expected_sarsa_target", {"next_value": "expected"}),
    ("same_action_in_target", {"next_value": "repeated"}),
    ("sarsa_target", {"next_value": "drawn"}),
    ("max_over_table", {"next_row": "all", "next_value": "best"}),
)
EXPECTED_SARSA: Known = (
    *ONE_STEP,
    ("q_learning_target", {"next_value": "best"}),
    ("uniform_expectation", {"next_value": "mean"}),
    ("exploration_skips_greedy", {"next_value": "expected_among_others"}),
    ("greedy_share_forgotten", {"next_value": "expected_without_share"}),
    ("ties_each_get_all", {"next_value": "expected_without_splitting"}),
    ("sarsa_target", {"next_value": "drawn"}),
)
DOUBLE_Q: Known = (
    *ONE_STEP,
    ("one_table_chooses_and_values", {"next_value": "best"}),
    ("one_table_chooses_and_values", {"next_value": "best_of_other"}),
    ("tables_swapped", {"next_value": "chosen_by_other"}),
    ("argmax_for_max", {"next_value": "best_index"}),
)
N_STEP_SARSA: Known = (
    *ANY_METHOD,
    ("gamma_forgotten", {"discounts_rewards": False}),
    ("gamma_forgotten", {"bootstrap_power": "zero"}),
    ("wrong_power_of_gamma", {"bootstrap_power": "one"}),
    ("wrong_power_of_gamma", {"bootstrap_power": "n"}),
    ("wrong_power_of_gamma", {"bootstrap_power": "one_less"}),
    ("n_off_by_one", {"extra_steps": 1}),
    ("n_off_by_one", {"extra_steps": -1}),
    ("n_off_by_one", {"drops_last_reward": True, "bootstrap_power": "steps"}),
    ("last_steps_never_updated", {"final_updates": "first"}),
    ("last_steps_never_updated", {"final_updates": "none"}),
    ("q_learning_target", {"next_value": "best"}),
    ("next_action_drawn_twice", {"next_value": "drawn"}),
)


def without(known: Known, *diagnoses: str) -> Known:
    return tuple(mistake for mistake in known if mistake[0] not in diagnoses)


# Their messages speak of one entry, and these methods move several at once.
OF_ONE_ENTRY = "alpha_forgotten", "old_value_dropped", "old_value_cancelled", "max_over_table"

TRACES: Known = (
    ("only_last_pair_updated", {"reach": "pair"}),
    ("only_last_pair_updated", {"decay": "all"}),
    ("traces_kept", {"cleared": "never"}),
    ("traces_kept_after_truncation", {"cleared": "if_terminated"}),
    ("decayed_before_update", {"order": "mark decay update"}),
    ("marked_after_update", {"order": "update mark decay"}),
    ("marked_after_update", {"order": "update decay mark"}),
    ("trace_decay_without_gamma", {"decay": "lam"}),
    ("trace_decay_without_lambda", {"decay": "gamma"}),
    ("traces_never_decay", {"decay": "none"}),
    ("one_trace_decays", {"decay": "pair"}),
    ("step_size_missing", {"arithmetic": "target"}),
)
SARSA_LAMBDA: Known = (
    *without(SARSA, *OF_ONE_ENTRY),
    *TRACES,
    ("keep_ignored", {"kept": 1}),
    ("keep_ignored", {"kept": 0}),
)
Q_LAMBDA: Known = (
    *without(Q_LEARNING, *OF_ONE_ENTRY),
    *TRACES,
    ("traces_replaced", {"kept": 0}),
    ("traces_not_cut", {"cut": "never"}),
    ("cut_inverted", {"cut": "if_greedy"}),
    ("cut_a_step_late", {"cut": "late"}),
    ("cut_before_update", {"order": "cut mark update decay"}),
    ("cut_before_update", {"order": "mark cut update decay"}),
    ("cut_at_a_tie", {"cut": "also_at_ties"}),
    ("cut_though_greedy", {"cut": "also_by_chance"}),
)
DYNA_Q: Known = (
    *Q_LEARNING,
    ("plans_past_end", {"model_ends": "never"}),
    ("model_ends_at_truncation", {"model_ends": "if_over"}),
    ("plans_with_real_ending", {"model_ends": "as_the_real_step"}),
    ("plans_before_remembering", {"remembers": "afterwards"}),
    ("old_outcome_planned", {"remembers": "first"}),
    ("old_outcome_planned", {"remembers": "all"}),
    ("state_lost_in_planning", {"goes_on_from": "next_state"}),
    ("state_lost_in_planning", {"goes_on_from": "state"}),
)
SEMI_GRADIENT_SARSA: Known = (
    *without(SARSA, *OF_ONE_ENTRY),
    ("step_not_divided", {"divisor": "none"}),
    ("step_divided_by_size", {"divisor": "size"}),
    *(("wrong_divisor", {"divisor": x}) for x in ("eight", "dimensions", "actions", "twice")),
    ("weights_averaged", {"averages": True}),
    ("next_weights_not_added", {"sums_next": False}),
    ("one_weight_moved", {"moves": "first"}),
    ("one_weight_moved", {"moves": "last"}),
    ("old_value_dropped", {"assigns": True}),
    ("error_recomputed", {"subtracts": "latest"}),
    ("error_of_each_weight", {"subtracts": "weight"}),
    ("step_size_missing", {"arithmetic": "target"}),
)
